package io.millrace.node.admin;

import io.netty.handler.codec.http.HttpResponseStatus;

/** The answer to an admin request: lines of plain text, which the CLI prints as they are. */
record Reply(HttpResponseStatus status, String text) {
  static Reply ok(String text) {
    return new Reply(HttpResponseStatus.OK, text);
  }
}
