declare module "@tanstack/react-query" {
  interface QueryOptions<Fetched, Selected> {
    queryFn: (context: unknown) => Fetched | Promise<Fetched>;
    select: (data: Fetched) => Selected;
  }
  interface UseQueryResult<Data> {
    data: Data;
  }
  function queryOptions<Fetched, Selected = Fetched>(options: QueryOptions<Fetched, Selected>): QueryOptions<Fetched, Selected>;
  function useQuery<Fetched, Failure, Selected = Fetched>(options: QueryOptions<Fetched, Selected>): UseQueryResult<Selected>;
  export { useQuery as useSuspenseQuery };

  interface MutationOptions<Data, Input> {
    mutationFn: (input: Input) => Promise<Data>;
    onSuccess: (data: Data, input: Input) => unknown;
  }
  interface UseMutationResult<Data, Failure, Input> {
    data: Data;
    mutate(input?: Input, options?: MutationOptions<Data, Input>): void;
    mutateAsync(input?: Input, options?: MutationOptions<Data, Input>): Promise<Data>;
  }
  function useMutation<Data, Failure, Input>(options: MutationOptions<Data, Input>): UseMutationResult<Data, Failure, Input>;
}
