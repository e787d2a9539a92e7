package parkade;

import java.time.Duration;

public final class Tariff {
    private static final int FREE_MINUTES = 15;
    private static final int HOURLY_CENTS = 250;
    private static final int DAILY_CENTS = 1800;

    public static long cents(Duration stay) {
        long minutes = stay.toMinutes();
        if (minutes <= FREE_MINUTES) {
            return 0;
        }
        long hours = (minutes + 59) / 60;
        return hours / 24 * DAILY_CENTS + Math.min(hours % 24 * HOURLY_CENTS, DAILY_CENTS);
    }
}
