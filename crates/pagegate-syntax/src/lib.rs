//! Finds the scripts of an HTML page and judges their syntax as a browser would.
