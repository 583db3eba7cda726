// Calls and returns, and the program counter.
    s_getpc_b64 s[14:15]
here:
    s_getpc_b64 s[16:17]
    s_sub_u32 s12, s16, s14     //! s12 == 4
    s_add_u32 s14, s14, twice - here
    s_addc_u32 s15, s15, 0
    s_swappc_b64 s[30:31], s[14:15]     //! s10 := 3
    s_swappc_b64 s[30:31], s[14:15]
.if chip >= 1000
    s_call_b64 s[30:31], twice
.else
    s_lshl_b32 s10, s10, 1
.endif
    s_branch done
twice:
    s_lshl_b32 s10, s10, 1
    s_setpc_b64 s[30:31]
done:                           //! s10 == 24
