"""TK1xx: navigation declarations."""
