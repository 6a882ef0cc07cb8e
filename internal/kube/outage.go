package kube

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

// An Outage is a failure of the connection or the server, not of one object. Its text names the server and a remedy.
type Outage struct {
	text  string
	cause error
	retry retryPolicy
	// isUnreachable says that no connection was made.
	isUnreachable bool
	// mayHaveSucceeded says that the server may have executed the request.
	mayHaveSucceeded bool
}

func (o *Outage) Error() string { return o.text }
func (o *Outage) Unwrap() error { return o.cause }

// A retryPolicy says when a request is retried after an outage.
type retryPolicy int

const (
	retryNever retryPolicy = iota
	retryAlways
	retryIfOnceConnected
	retryWithNewToken
)

// IsOutage reports whether any request would have had this error, whatever its object.
func IsOutage(err error) bool {
	return errors.As(err, new(*Outage)) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// WithoutURL takes the request's URL off an error.
func WithoutURL(err error) error {
	if failed, is := errors.AsType[*url.Error](err); is {
		return failed.Err
	}
	return err
}

// progress is how far an attempt has got.
type progress struct{ hasCredentials, isConnected atomic.Bool }

func (p *progress) trace() *httptrace.ClientTrace {
	return &httptrace.ClientTrace{
		GetConn: func(string) { p.hasCredentials.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { p.isConnected.Store(true) },
	}
}

const (
	checkAddress = "check the address, the network and any proxy"
	checkHealth  = "check the health of the API server, and of what stands before it"
	renew        = "renew or correct the token or client certificate"
)

// timedOut describes an attempt that ran out of time.
func (p *progress) timedOut(server string, hasPlugin bool, waited time.Duration) *Outage {
	o, seconds := &Outage{cause: context.DeadlineExceeded}, waited.Round(time.Second/10).Seconds()
	switch {
	case hasPlugin && !p.hasCredentials.Load():
		o.text = fmt.Sprintf("the credential plugin for %s has not ended after %gs; run it by hand to see why",
			server, seconds)
	case !p.isConnected.Load():
		o.isUnreachable = true
		o.text = fmt.Sprintf("cannot reach %s: no connection after %gs; %s", server, seconds, checkAddress)
	default:
		o.mayHaveSucceeded = true
		o.text = fmt.Sprintf("%s has not answered after %gs; %s", server, seconds, checkHealth)
	}
	return o
}

// failure describes an attempt that got no whole reply. It keeps no cause, or client-go would retry a reset itself.
func (p *progress) failure(server string, err error) *Outage {
	o := &Outage{}
	network, isNetwork := errors.AsType[*net.OpError](err)
	certificate, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch timeout, _ := errors.AsType[net.Error](err); {
	case !p.hasCredentials.Load():
		o.text = fmt.Sprintf("%s was not asked: %v; check the credentials", server, err)
	case errors.As(err, &x509.UnknownAuthorityError{}):
		o.text = server + " has a certificate signed by an unknown authority; " +
			"set ca_cert, or the kubeconfig's certificate-authority, to the cluster's CA"
	case isUntrusted:
		o.text = fmt.Sprintf("%s has a certificate that is not accepted: %v; "+
			"check the address and the clock, or renew the certificate", server, certificate.Err)
	case isNetwork && network.Op == "remote error":
		o.text = fmt.Sprintf("%s has refused the connection: %v; %s", server, network.Err, renew)
	case p.isConnected.Load():
		o.retry, o.mayHaveSucceeded = retryAlways, true
		o.text = fmt.Sprintf("the connection to %s was cut; %s", server, checkHealth)
	case isNetwork && (network.Op == "dial" || network.Op == "proxyconnect"):
		o.retry, o.isUnreachable = retryIfOnceConnected, true
		o.text = fmt.Sprintf("cannot reach %s: %s; %s", server, dialFault(network), checkAddress)
	case isNetwork || errors.Is(err, io.EOF) || timeout != nil && timeout.Timeout():
		o.retry, o.isUnreachable = retryAlways, true
		o.text = fmt.Sprintf("cannot reach %s: the handshake has not ended; %s", server, checkAddress)
	default:
		o.text = fmt.Sprintf("cannot talk to %s: %v; %s", server, err, checkAddress)
	}
	return o
}

func dialFault(err *net.OpError) string {
	cause := err.Error()[strings.LastIndex(err.Error(), ": ")+len(": "):]
	if err.Op == "proxyconnect" {
		return cause + " at the proxy"
	}
	return cause
}
