gpusim_layer(workload USES code)
