double c_term(double x, double y, double z) { return x * y + z; }
