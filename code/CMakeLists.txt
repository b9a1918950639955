gpusim_layer(code USES models LINKS ${CMAKE_DL_LIBS})
