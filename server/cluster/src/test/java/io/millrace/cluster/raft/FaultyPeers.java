package io.millrace.cluster.raft;

import io.millrace.cluster.peer.PeerCalls;
import io.millrace.cluster.peer.PeerException;
import io.millrace.cluster.peer.Verb;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Calls between nodes in one process. A cut link holds what is sent over it and lets it all go when
 * it heals, as a socket does, so a call can arrive long after its caller gave up.
 */
final class FaultyPeers implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 60;

  private final Map<List<Object>, PeerCalls.Handler> handlers = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Set<UUID>> cuts = new HashSet<>();
  private final List<Runnable> held = new ArrayList<>();

  PeerCalls of(UUID self) {
    return new PeerCalls() {
      @Override
      public void serve(Verb verb, Handler handler) {
        handlers.put(List.of(self, verb), handler);
      }

      @Override
      public CompletableFuture<byte[]> call(UUID member, Verb verb, byte[] request) {
        Set<UUID> link = Set.of(self, member);
        CompletableFuture<byte[]> answer = new CompletableFuture<>();
        pass(
            link,
            () -> {
              try {
                byte[] reply = handlers.get(List.of(member, verb)).answer(null, request);
                pass(link, () -> answer.complete(reply));
              } catch (Exception e) {
                answer.completeExceptionally(PeerException.of(e, PeerException.Kind.FAILED));
              }
            });
        return answer.orTimeout(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
      }
    };
  }

  private synchronized void pass(Set<UUID> link, Runnable message) {
    if (cuts.contains(link)) {
      held.add(message);
    } else if (!threads.isShutdown()) {
      threads.execute(message);
    }
  }

  synchronized void cut(UUID one, UUID other) {
    cuts.add(Set.of(one, other));
  }

  synchronized void heal() {
    cuts.clear();
    held.forEach(threads::execute);
    held.clear();
  }

  @Override
  public synchronized void close() {
    threads.shutdownNow();
  }
}
