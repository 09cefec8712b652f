// What HTTP publishes on `diagnostics_channel`, where tracing packages listen.

import { channel } from "../diagnostics_channel/channel.ts";

export const requestCreated = channel("http.client.request.created");
export const requestSent = channel("http.client.request.start");
export const requestFailed = channel("http.client.request.error");
export const responseReceived = channel("http.client.response.finish");
export const requestReceived = channel("http.server.request.start");
export const responseCreated = channel("http.server.response.created");
export const responseSent = channel("http.server.response.finish");
