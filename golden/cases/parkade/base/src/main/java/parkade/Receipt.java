package parkade;

import java.util.Locale;

public record Receipt(String plate, long cents) {
    public String line() {
        return String.format(Locale.ROOT, "%s: %d.%02d", plate, cents / 100, cents % 100);
    }
}
