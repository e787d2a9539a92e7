package parkade;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** The simulator's barrier, whose motor takes between 20 and 80 milliseconds. */
public final class Barrier {
    private volatile boolean open;

    public CompletableFuture<Void> raise() {
        long travel = ThreadLocalRandom.current().nextLong(20, 80);
        return CompletableFuture.runAsync(
                () -> open = true, CompletableFuture.delayedExecutor(travel, TimeUnit.MILLISECONDS));
    }

    public boolean isOpen() {
        return open;
    }
}
