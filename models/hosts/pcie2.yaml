format: 1
name: pcie2
notes: A typical host with PCIe 2.0 x16.
link: pcie2
pinned_in_bandwidth: {value: 6GB/s, assumed: usual for PCIe 2.0 x16}
pinned_out_bandwidth: {value: 6.24GB/s, assumed: usual for PCIe 2.0 x16}
duplex_bandwidth: {value: 4.98GB/s, assumed: usual for PCIe 2.0 x16}
pageable_in_bandwidth: {value: 3GB/s, assumed: usual for PCIe 2.0 x16}
pageable_out_bandwidth: {value: 3GB/s, assumed: usual for PCIe 2.0 x16}
