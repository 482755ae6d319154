slabflow_library(
  compare
  SOURCES compare.cpp flow_sample.cpp json.cpp measure.cpp plan.cpp ranking.cpp report.cpp
  LINK slabflow::run
  PRIVATE_LINK nlohmann_json::nlohmann_json)
