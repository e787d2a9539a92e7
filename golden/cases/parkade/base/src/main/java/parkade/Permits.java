package parkade;

import java.util.HashMap;
import java.util.Map;

public final class Permits {
    private final Map<String, Integer> discounts = new HashMap<>();

    public void grant(String plate, int percent) {
        discounts.put(plate, percent);
    }

    public long reduced(String plate, long cents) {
        return cents * (100 - discounts.getOrDefault(plate, 0)) / 100;
    }
}
