# Blackwell Ultra (B300): faster in fp4, and with little of fp64 and int8 left.
format: 1
name: cc-10.3
extends: cc-10.0
abstract: true
sources:
  guide: CUDA C++ Programming Guide, technical specifications per compute capability
compute_capability: {value: 10.3, published: guide}
fp64_latency: {value: 48, assumed: "few fp64 units, shared by the SM"}
fp64_interval: {value: 64, assumed: "two fp64 units per SM, as on graphics chips"}
fp64_peak: {times: 4, of: clock, assumed: the pipe's rate at this clock}
fp64_tensor_peak: {value: 0, published: guide}
sfu_interval: {value: 4, assumed: twice the B200's rate of exponentials}
int8_peak: {times: 0.068, of: bf16_peak, assumed: "153.5 to 2250, as in the data sheet in ai-dynamo/aiconfigurator"}
fp4_peak: {times: 6.2, of: bf16_peak, assumed: "14000 to 2250, as in the data sheet in ai-dynamo/aiconfigurator"}
