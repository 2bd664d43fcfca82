/** CQL values as JSON text and back, for SELECT JSON, INSERT JSON, to_json and from_json. */
@NullMarked
package io.millrace.protocol.json;

import org.jspecify.annotations.NullMarked;
