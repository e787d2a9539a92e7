package parkade;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Sends cars to any free bay, so that the floor wears evenly. */
public final class Bays {
    private final List<Integer> free = new ArrayList<>();

    public Bays(int count) {
        for (int bay = 1; bay <= count; bay++) {
            free.add(bay);
        }
    }

    public int take() {
        if (free.isEmpty()) {
            throw new IllegalStateException("the car park is full");
        }
        return free.remove(ThreadLocalRandom.current().nextInt(free.size()));
    }
}
