package io.millrace.jmh;

/** Tells NullAway that a method fills its object's fields before any benchmark runs. */
@interface Initializer {}
