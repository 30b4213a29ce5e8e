/** One event of Chromium's trace format. Times are in microseconds. */
export interface TraceEvent {
  name: string;
  ph: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  id?: string;
  args?: { name?: string; frame?: string; data?: TraceData; beginData?: TraceData };
}

interface TraceData {
  frame?: string;
  frames?: { frame: string }[];
  url?: string;
  requestId?: string;
  startTime?: number;
  cpuProfile?: { nodes?: ProfileNode[]; samples?: number[] };
  timeDeltas?: number[];
}

export interface ProfileNode {
  id: number;
  parent?: number;
  /** Its line and column are where the function begins, counted from 0. */
  callFrame: {
    functionName: string;
    url?: string;
    scriptId?: number | string;
    lineNumber?: number;
    columnNumber?: number;
  };
}

/** Node ids count within one profile. */
export const profileOf = ({ pid, id }: TraceEvent): string => `${pid} ${id}`;

export const isOfProfile = ({ name }: TraceEvent): boolean => name === "Profile" || name === "ProfileChunk";
