// What a person agrees to, wherever they are enrolled.
export const CONSENT = `mien will keep some pictures of your face, and measurements made from them, to recognise you at this site's doors.
They are encrypted, and kept until they are removed. It also logs when you are recognised.
You may ask for a copy, or for your face to be removed, at any time.`;
