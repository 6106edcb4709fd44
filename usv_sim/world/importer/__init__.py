"""A world from elevation data: rasters and soundings in any CRS, merged onto one local grid."""
