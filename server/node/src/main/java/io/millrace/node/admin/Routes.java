package io.millrace.node.admin;

import static io.netty.handler.codec.http.HttpMethod.GET;
import static io.netty.handler.codec.http.HttpMethod.POST;
import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.INTERNAL_SERVER_ERROR;
import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.NOT_FOUND;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;

import io.millrace.node.Node;
import io.millrace.node.NodeException;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What each path does, as blocking code on worker threads. */
final class Routes implements AutoCloseable {
  private static final int WORKERS = 4;
  private static final int WAITING_REQUESTS = 64;

  private record Route(HttpMethod method, Function<Selection, Reply> action) {}

  private final Node node;
  private final Map<String, Route> routes;

  // Apart, so that commands that take hours do not hold up a scrape.
  private final ExecutorService reports = workers("admin-report");
  private final ExecutorService commands = workers("admin-command");

  private @Nullable Metrics metrics;

  Routes(Node node) {
    this.node = node;
    routes =
        Map.of(
            "/metrics",
            new Route(GET, _ -> Reply.ok(scrape())),
            "/status",
            new Route(GET, _ -> Reply.ok(Status.of(node))),
            "/flush",
            command(selection -> node.flush(selection.tables())),
            "/compact",
            command(selection -> node.compact(selection.tables())),
            // Estimates are computed when read, so they are never stale.
            "/refreshsizeestimates",
            command(_ -> {}),
            "/disablebinary",
            command(_ -> node.stopServingClients()),
            "/enablebinary",
            command(_ -> node.startServingClients()),
            "/statusbinary",
            new Route(GET, _ -> Reply.ok(node.servesClients() ? "running\n" : "not running\n")),
            "/verify",
            new Route(POST, this::verify));
  }

  /** Calls back once, on any thread. The request is not used after this returns. */
  void answer(HttpRequest request, Consumer<Reply> callback) {
    try {
      BrowserGuard.check(request, node.settings().address().isLoopbackAddress());
      QueryStringDecoder target = new QueryStringDecoder(request.uri());
      Route route = find(request.method(), target.path());
      Selection selection = Selection.of(node.catalog(), target.parameters());
      (route.method.equals(GET) ? reports : commands)
          .execute(() -> callback.accept(run(route, selection)));
    } catch (Refusal refusal) {
      callback.accept(refusal.reply());
    } catch (IllegalArgumentException badEscape) {
      callback.accept(new Reply(BAD_REQUEST, badEscape.getMessage() + "\n"));
    } catch (RejectedExecutionException full) {
      callback.accept(new Reply(SERVICE_UNAVAILABLE, "Too many admin requests are waiting.\n"));
    }
  }

  private Route find(HttpMethod method, String path) {
    Route route = routes.get(path);
    if (route == null) {
      throw new Refusal(
          NOT_FOUND, "The paths are " + String.join(", ", new TreeSet<>(routes.keySet())) + ".");
    }
    if (!route.method.equals(method)) {
      throw new Refusal(METHOD_NOT_ALLOWED, path + " takes " + route.method + ".");
    }
    return route;
  }

  private static Reply run(Route route, Selection selection) {
    try {
      return route.action.apply(selection);
    } catch (NodeException e) {
      return new Reply(INTERNAL_SERVER_ERROR, e.getMessage() + "\n");
    } catch (RuntimeException | Error e) {
      LoggerFactory.getLogger(Routes.class).error("An admin request failed", e);
      return new Reply(INTERNAL_SERVER_ERROR, e + "\n");
    }
  }

  private synchronized String scrape() {
    if (metrics == null) {
      metrics = new Metrics(node);
    }
    return metrics.scrape();
  }

  private Reply verify(Selection selection) {
    List<String> faults = node.verify(selection.tables());
    return faults.isEmpty()
        ? Reply.ok("")
        : new Reply(INTERNAL_SERVER_ERROR, String.join("\n", faults) + "\n");
  }

  private static Route command(Consumer<Selection> action) {
    return new Route(
        POST,
        selection -> {
          action.accept(selection);
          return Reply.ok("");
        });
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
  }
}
