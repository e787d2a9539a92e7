// Package receipts prints and files what a driver paid.
package receipts

import (
	"fmt"
	"net"
	"os"
	"time"

	"example.com/tollgate/fares"
)

// Line is the receipt for one crossing, in the bridge's own time zone.
func Line(axles int, at time.Time) (string, error) {
	name := os.Getenv("TOLL_ZONE")
	if name == "" {
		return "", fmt.Errorf("TOLL_ZONE is not set")
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return "", err
	}
	local := at.In(zone)
	cents := fares.Price(axles, local.Hour())
	return fmt.Sprintf("%s EUR %d.%02d", local.Format("15:04"), cents/100, cents%100), nil
}

// Listen opens the port on which booths collect their receipts.
func Listen(port int) (net.Listener, error) {
	return net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
}
