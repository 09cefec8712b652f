/** Which thread this is. It is set before the program starts, so read it when needed, not at import. */
export const thisThread = { id: 0, isMain: true, isEmbedded: false, name: "" };
