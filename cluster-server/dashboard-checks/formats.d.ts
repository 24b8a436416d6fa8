// The server writes this module (see Assets.java).
export const COMPRESSIONS: string[];
export const MODEL_EXTENSIONS: string[];
export const OTHER_EXTENSIONS: string[];
