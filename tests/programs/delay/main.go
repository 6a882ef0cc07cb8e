// Command delay makes a server seem remote: delay ADDRESS ROUND_TRIP. It prints
// the loopback address on which it relays, and runs until its stdin closes.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"time"
)

func main() {
	roundTrip, err := time.ParseDuration(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr())
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				log.Fatal(err)
			}
			go relay(client, os.Args[1], roundTrip)
		}
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func relay(client net.Conn, address string, roundTrip time.Duration) {
	time.Sleep(roundTrip) // TCP's own handshake
	server, err := net.Dial("tcp", address)
	if err != nil {
		log.Fatal(err)
	}
	go copyLate(server, client, roundTrip/2)
	copyLate(client, server, roundTrip/2)
}

// copyLate delays each byte, and leaves the bandwidth alone.
func copyLate(to, from net.Conn, delay time.Duration) {
	type packet struct {
		data []byte
		due  time.Time
	}
	underWay := make(chan packet, 1<<14)
	go func() {
		defer close(underWay)
		for buffer := make([]byte, 1<<16); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			underWay <- packet{append([]byte(nil), buffer[:n]...), time.Now().Add(delay)}
		}
	}()
	for p := range underWay {
		time.Sleep(time.Until(p.due))
		_, _ = to.Write(p.data) // the other direction notices a closed connection
	}
	_ = to.Close()
}
