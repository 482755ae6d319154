foreach(topic IN ITEMS commands files particles ranks resume survival)
  slabflow_python_test(cli_${topic} test_${topic}.py)
endforeach()
