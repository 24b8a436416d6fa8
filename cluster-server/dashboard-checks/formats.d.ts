// The server writes this module (see Assets.java).
export const COMPRESSIONS: string[];
