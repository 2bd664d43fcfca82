/** Client connections: from sockets through the protocol and cql stages, and back. */
@NullMarked
package io.millrace.node.client;

import org.jspecify.annotations.NullMarked;
