import { BelfryServer } from "belfry-client/server";

export const belfry = new BelfryServer({ url: process.env.BELFRY_URL!, apiKey: process.env.BELFRY_API_KEY! });
export const userId = process.env.USER_ID!;
