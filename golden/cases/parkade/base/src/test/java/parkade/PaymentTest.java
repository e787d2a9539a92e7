package parkade;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class PaymentTest {
    @Test
    void aShortStayIsFree() {
        assertEquals(0, Tariff.cents(Duration.ofMinutes(15)));
    }

    @Test
    void anHourThatHasBegunIsCharged() {
        assertEquals(500, Tariff.cents(Duration.ofMinutes(61)));
    }

    @Test
    void aDayHasACeiling() {
        assertEquals(1800, Tariff.cents(Duration.ofHours(12)));
    }

    @Test
    void residentsPayLess() {
        Permits permits = new Permits();
        permits.grant("AB123", 40);
        assertEquals(300, permits.reduced("AB123", 500));
    }

    @Test
    void visitorsPayInFull() {
        assertEquals(500, new Permits().reduced("ZZ999", 500));
    }

    @Test
    void theReceiptShowsPlateAndAmount() {
        assertEquals("AB123: 7.50", new Receipt("AB123", 750).line());
    }
}
