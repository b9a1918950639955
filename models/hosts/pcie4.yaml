format: 1
name: pcie4
notes: A typical host with PCIe 4.0 x16.
link: pcie4
pinned_in_bandwidth: {value: 25GB/s, assumed: usual for PCIe 4.0 x16}
pinned_out_bandwidth: {value: 26GB/s, assumed: usual for PCIe 4.0 x16}
duplex_bandwidth: {value: 21GB/s, assumed: usual for PCIe 4.0 x16}
pageable_in_bandwidth: {value: 11GB/s, assumed: usual for PCIe 4.0 x16}
pageable_out_bandwidth: {value: 11GB/s, assumed: usual for PCIe 4.0 x16}
