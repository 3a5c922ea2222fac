"""Support for tests: the network between the browser and the service, which can fail."""
import contextlib
import socket
import threading


class Link:
    """A TCP proxy from a free port of this machine to the service's."""

    def __init__(self, port):
        self.target = ("127.0.0.1", port)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.changed = threading.Condition()
        self.pairs = []  # of sockets: the browser's end and the service's
        self.silenced = []  # the service's ends that have been told nothing of a cut
        self.is_cut = False
        self.slow_text = None
        self.slowed = set()  # the service's ends whose answers are held back
        threading.Thread(target=self.accept, daemon=True).start()

    def close(self):
        self.cut()
        for end in (self.listener, *self.silenced):
            self.hang_up(end)
            end.close()

    def cut(self, silently=False):
        """Breaks every connection, and refuses new ones. Silently, the service notices nothing, as
        when a phone leaves the network."""
        with self.changed:
            self.is_cut = True
            pairs, self.pairs = self.pairs, []
            self.silenced += [service for _, service in pairs if silently]
            self.slowed.clear()
            self.changed.notify_all()
        for browser, _ in pairs:
            self.hang_up(browser)

    def mend(self):
        self.is_cut = False

    @contextlib.contextmanager
    def slow(self, text):
        """Holds back the answer to each request that has this text, until the block ends. It gives
        a function that says whether such a request has been made."""
        self.slow_text = text.encode()
        try:
            yield lambda: bool(self.slowed)
        finally:
            with self.changed:
                self.slow_text = None
                self.slowed.clear()
                self.changed.notify_all()

    @staticmethod
    def hang_up(end):
        with contextlib.suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                browser = self.listener.accept()[0]
                threading.Thread(target=self.serve, args=(browser,), daemon=True).start()

    def serve(self, browser):
        with browser, contextlib.suppress(OSError):
            with self.changed:
                if self.is_cut:
                    return
                service = socket.create_connection(self.target)
                self.pairs.append((browser, service))
            for end in (browser, service):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            answers = threading.Thread(target=self.pass_answers, args=(service, browser),
                                       daemon=True)
            answers.start()
            self.pass_requests(browser, service)
            if service not in self.silenced:
                self.hang_up(service)
                answers.join()
                service.close()

    def pass_requests(self, browser, service):
        with contextlib.suppress(OSError):
            while data := browser.recv(65536):
                with self.changed:
                    if self.slow_text and self.slow_text in data:
                        self.slowed.add(service)
                service.sendall(data)

    def pass_answers(self, service, browser):
        with contextlib.suppress(OSError):
            while data := service.recv(65536):
                with self.changed:
                    self.changed.wait_for(lambda: service not in self.slowed)
                browser.sendall(data)
        self.hang_up(browser)
