gpusim_layer(code USES models)
