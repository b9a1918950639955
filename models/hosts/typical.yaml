format: 1
name: typical
notes: What calls cost on a server of today. A host that gives no costs of its own has these.
launch_call: {value: 4053ns, assumed: as measured on the host of an H100; other hosts took 2.6 to 4.6 us}
event_call: {value: 252ns, assumed: as measured on the host of an H100}
copy_call: {value: 2590ns, assumed: as measured on the host of an H100}
graph_call: {value: 1943ns, assumed: as measured on the host of an H100}
