package io.millrace.node.admin;

import io.netty.handler.codec.http.HttpResponseStatus;

/** Why an admin request was not carried out. */
final class Refusal extends RuntimeException {
  private final HttpResponseStatus status;

  Refusal(HttpResponseStatus status, String message) {
    super(message);
    this.status = status;
  }

  Reply reply() {
    return new Reply(status, getMessage() + "\n");
  }
}
