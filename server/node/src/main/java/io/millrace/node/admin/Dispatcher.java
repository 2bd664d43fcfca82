package io.millrace.node.admin;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.CONFLICT;
import static io.netty.handler.codec.http.HttpResponseStatus.INTERNAL_SERVER_ERROR;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;

import io.millrace.node.Node;
import io.millrace.node.NodeException;
import io.millrace.node.client.Strangers;
import io.millrace.storage.disk.Reasons;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Checks a request, and runs its route on a worker thread. */
final class Dispatcher implements AutoCloseable {
  private static final int WORKERS = 4;
  private static final int WAITING_REQUESTS = 64;

  private final Node node;
  private final Routes routes;
  private final Access access;

  // Apart, so that commands that take hours do not hold up a scrape.
  private final ExecutorService reports = workers("admin-report");
  private final ExecutorService commands = workers("admin-command");

  Dispatcher(Node node, List<RouteGroup> more) {
    this.node = node;
    access = new Access(node);
    routes = new Routes(node, more);
  }

  List<Route> routes() {
    return routes.all();
  }

  /** The request is not used after this returns. */
  void answer(HttpRequest request, Channel channel, Response response) {
    try {
      BrowserGuard.check(request);
      QueryStringDecoder target = new QueryStringDecoder(request.uri());
      Route route = routes.find(request.method(), target.path());
      Call call = new Call(node.catalog(), target.parameters(), response::progress);
      if (route.right() == Right.OPEN) {
        response.finish(run(route, call));
        return;
      }
      AdminAudit audit = new AdminAudit(node, request, channel);
      var _ =
          access
              .check(request, channel, route.right())
              .thenRunAsync(() -> start(route, call, channel, audit, response), channel.eventLoop())
              .whenComplete(
                  (_, failure) -> {
                    if (failure != null) {
                      refuse(replyTo(Objects.requireNonNull(failure.getCause())), audit, response);
                    }
                  });
    } catch (Refusal refusal) {
      response.finish(refusal.reply());
    } catch (IllegalArgumentException badEscape) {
      response.finish(new Reply(BAD_REQUEST, badEscape.getMessage() + "\n"));
    }
  }

  private void start(Route route, Call call, Channel channel, AdminAudit audit, Response response) {
    Strangers.welcome(channel);
    if (!node.hasStarted() && !route.method().equals(HttpMethod.GET)) {
      throw new Refusal(CONFLICT, "This node is joining, and gives only reports until it has.");
    }
    answerOn(
        route.method().equals(HttpMethod.GET) ? reports : commands,
        response,
        () -> {
          audit.beginning();
          return run(route, call);
        });
  }

  private void refuse(Reply refusal, AdminAudit audit, Response response) {
    if (audit.keeps(refusal)) {
      answerOn(
          reports,
          response,
          () -> {
            audit.refused(refusal);
            return refusal;
          });
    } else {
      response.finish(refusal);
    }
  }

  private static void answerOn(ExecutorService workers, Response response, Supplier<Reply> work) {
    try {
      workers.execute(() -> response.finish(work.get()));
    } catch (RejectedExecutionException full) {
      response.finish(new Reply(SERVICE_UNAVAILABLE, "Too many admin requests are waiting.\n"));
    }
  }

  private static Reply run(Route route, Call call) {
    try {
      return route.action().answer(call);
    } catch (IOException | RuntimeException | Error e) {
      return replyTo(e);
    }
  }

  private static Reply replyTo(Throwable failure) {
    return switch (failure) {
      case Refusal refusal -> refusal.reply();
      case NodeException _ -> new Reply(INTERNAL_SERVER_ERROR, failure.getMessage() + "\n");
      case FileSystemException e ->
          new Reply(
              INTERNAL_SERVER_ERROR,
              "The node could not use %s: %s\n".formatted(e.getFile(), Reasons.of(e)));
      default -> {
        LoggerFactory.getLogger(Dispatcher.class).error("An admin request failed", failure);
        yield new Reply(INTERNAL_SERVER_ERROR, failure + "\n");
      }
    };
  }

  private static ExecutorService workers(String name) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            WORKERS,
            WORKERS,
            1,
            TimeUnit.MINUTES,
            new ArrayBlockingQueue<>(WAITING_REQUESTS),
            new DefaultThreadFactory(name, true));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  @Override
  public void close() {
    reports.shutdownNow();
    commands.shutdownNow();
    routes.close();
  }
}
