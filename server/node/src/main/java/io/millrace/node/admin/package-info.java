/** The admin port: metrics and operators' commands over HTTP, on threads of its own. */
@NullMarked
package io.millrace.node.admin;

import org.jspecify.annotations.NullMarked;
