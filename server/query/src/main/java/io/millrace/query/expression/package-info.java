/** Terms and selectors, planned into expressions that append their values in wire form. */
@NullMarked
package io.millrace.query.expression;

import org.jspecify.annotations.NullMarked;
