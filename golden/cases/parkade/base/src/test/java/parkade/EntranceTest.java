package parkade;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class EntranceTest {
    @Test
    void twoGatesShareOneSeriesOfTickets() throws InterruptedException {
        Tickets tickets = new Tickets();
        Runnable gate = () -> {
            for (int car = 0; car < 2000; car++) {
                tickets.issue("ab" + car);
            }
        };
        List<Thread> gates = List.of(new Thread(gate), new Thread(gate));
        gates.forEach(Thread::start);
        for (Thread each : gates) {
            each.join();
        }
        assertEquals(4000, tickets.issued());
    }

    @Test
    void aFullCarParkTurnsCarsAway() {
        Bays bays = new Bays(1);
        bays.take();
        assertThrows(IllegalStateException.class, bays::take);
    }

    @Test
    void theBarrierOpens() throws Exception {
        Barrier barrier = new Barrier();
        barrier.raise().get();
        assertTrue(barrier.isOpen());
    }
}
