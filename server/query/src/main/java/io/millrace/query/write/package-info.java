/** INSERT, UPDATE, DELETE and BATCH: their plans, and the mutations that they make. */
@NullMarked
package io.millrace.query.write;

import org.jspecify.annotations.NullMarked;
