package parkade;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public final class Tickets {
    private final Map<Integer, String> plates = new ConcurrentHashMap<>();

    public synchronized int issue(String plate) {
        int number = plates.size() + 1;
        plates.put(number, plate.strip().toUpperCase());
        return number;
    }

    public int issued() {
        return plates.size();
    }
}
