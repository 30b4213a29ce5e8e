import { headerValue } from "../../../../../api/contract/content-type.ts";
import type { ExchangeSink, TabSink } from "../../../../background/captures/platform.ts";
import type { Places } from "../../../../rules/reach.ts";
import type { FrameTree } from "../debugger/frame-tree.ts";
import type { EventHandlers, Feature, Session } from "../debugger/session.ts";
import { failureOf } from "./causes.ts";
import { headerLines } from "./request-details.ts";

interface Socket {
  url: string;
  places: Places;
  handshake?: ExchangeSink | undefined;
  begun?: true;
}

const binaryOpcode = 2;

/** Feeds a capture with WebSocket handshakes and frames. */
export class SocketWatch implements Feature {
  private readonly sockets = new Map<string, Socket>();

  constructor(
    private readonly frames: FrameTree,
    private readonly sink: TabSink,
  ) {}

  readonly on: EventHandlers = {
    "Network.webSocketCreated": ({ requestId, url }, session) =>
      this.sockets.set(requestId, { url, places: this.placesOf(session) }),
    "Network.webSocketWillSendHandshakeRequest": ({ requestId, request }) => {
      const headers = headerLines(request.headers);
      // The debugger does not say which frame a socket is in, but its Origin does.
      this.begin(requestId, headerValue(headers, "origin"))?.sent(headers);
    },
    "Network.webSocketHandshakeResponseReceived": ({ requestId, response: { status, statusText, headers } }) => {
      const handshake = this.begin(requestId);
      handshake?.responded({
        time: Date.now(),
        status,
        statusText,
        protocol: "http/1.1",
        fromCache: false,
        headers: headerLines(headers),
      });
      handshake?.bodyUnavailable(Date.now(), "a WebSocket has no body");
    },
    "Network.webSocketFrameError": ({ requestId, errorMessage }) =>
      this.begin(requestId)?.failed(Date.now(), ...failureOf({ errorText: errorMessage })),
    "Network.webSocketFrameSent": ({ requestId, response }, session) =>
      this.frame(requestId, "sent", response, session),
    "Network.webSocketFrameReceived": ({ requestId, response }, session) =>
      this.frame(requestId, "received", response, session),
    "Network.webSocketClosed": ({ requestId }) => {
      this.begin(requestId)?.failed(Date.now(), "it closed before it opened", "unknown");
      this.sockets.delete(requestId);
    },
  };

  private placesOf(session: Session): Places {
    return this.frames.requester(session, "WebSocket", undefined);
  }

  private begin(id: string, origin?: string): ExchangeSink | undefined {
    const socket = this.sockets.get(id);
    if (!socket || socket.begun) return socket?.handshake;
    const places = origin ? [...socket.places, origin] : socket.places;
    const handshake = this.sink.request({
      time: Date.now(),
      method: "GET",
      url: socket.url,
      resourceType: "websocket",
      places,
    });
    return Object.assign(socket, { begun: true, places, handshake }).handshake;
  }

  private frame(
    id: string,
    direction: "sent" | "received",
    frame: { opcode: number; payloadData: string },
    session: Session,
  ): void {
    const socket = this.sockets.get(id);
    const about = { direction, binary: frame.opcode === binaryOpcode, text: frame.payloadData };
    // A socket from before the capture has no known address, so it may be a blocked site's.
    this.sink.socketFrame({ ...about, url: socket?.url, places: socket?.places ?? this.placesOf(session) });
  }
}
