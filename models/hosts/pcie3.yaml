format: 1
name: pcie3
notes: A typical host with PCIe 3.0 x16.
link: pcie3
pinned_in_bandwidth: {value: 12.3GB/s, assumed: usual for PCIe 3.0 x16}
pinned_out_bandwidth: {value: 12.8GB/s, assumed: usual for PCIe 3.0 x16}
duplex_bandwidth: {value: 10.3GB/s, assumed: usual for PCIe 3.0 x16}
pageable_in_bandwidth: {value: 9GB/s, assumed: usual for PCIe 3.0 x16}
pageable_out_bandwidth: {value: 9GB/s, assumed: usual for PCIe 3.0 x16}
