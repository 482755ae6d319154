foreach(topic IN ITEMS branch commands files losses particles ranks resume survival)
  slabflow_python_test(cli_${topic} test_${topic}.py)
endforeach()
