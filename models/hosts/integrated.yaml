format: 1
name: integrated
notes: A CPU that shares its memory with the GPU, as in a DGX Spark or Jetson.
link: integrated
pinned_in_bandwidth: {value: 59GB/s, assumed: a copy within the memory that they share}
pinned_out_bandwidth: {value: 59GB/s, assumed: a copy within the memory that they share}
duplex_bandwidth: {value: 30GB/s, assumed: one copy engine}
pageable_in_bandwidth: {value: 12GB/s, assumed: "as over PCIe 5.0, since the CPU stages it"}
pageable_out_bandwidth: {value: 12GB/s, assumed: "as over PCIe 5.0, since the CPU stages it"}
