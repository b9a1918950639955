format: 1
name: nvlink-c2c
notes: A Grace CPU, as in a GH200 or GB200.
link: nvlink-c2c
pinned_in_bandwidth: {value: 375GB/s, assumed: 83% of the 450 GB/s link}
pinned_out_bandwidth: {value: 300GB/s, assumed: 67% of the 450 GB/s link}
duplex_bandwidth: {value: 190GB/s, assumed: the host's memory limits both together}
pageable_in_bandwidth: {value: 150GB/s, assumed: the GPU reads host memory directly}
pageable_out_bandwidth: {value: 150GB/s, assumed: the GPU writes host memory directly}
