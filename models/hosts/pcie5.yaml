format: 1
name: pcie5
notes: A typical host with PCIe 5.0 x16.
link: pcie5
pinned_in_bandwidth: {value: 50GB/s, assumed: hosts of H100s and H200s reached 37 to 56 GB/s}
pinned_out_bandwidth: {value: 53GB/s, assumed: hosts of H100s and H200s reached 52 to 56 GB/s}
duplex_bandwidth: {value: 42GB/s, assumed: hosts of H100s and H200s reached 25 to 51 GB/s}
pageable_in_bandwidth: {value: 12GB/s, assumed: hosts of H100s and H200s reached 7 to 17 GB/s}
pageable_out_bandwidth: {value: 12GB/s, assumed: hosts of H100s and H200s reached 11 to 15 GB/s}
