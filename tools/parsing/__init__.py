"""Numbers, units and dates as people write them, in cells, sentences and questions."""
