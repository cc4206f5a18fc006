/** The buttons of a notification or a message take one choice, however often they are pressed. */
export class Choices {
    /** Does nothing if a choice was made under this key, unless that one failed. @param {string} key @param {() => Promise<unknown>} choose */
    make(key: string, choose: () => Promise<unknown>): Promise<void>;
    #private;
}
