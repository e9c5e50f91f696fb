wire_enum! {
    /// The name of a repair rule. `pagegate rules` says what each repairs and refuses.
    RepairRule {
        NormalizeMismatchedStringQuote,
        NormalizeHtmlAttributeQuotes,
        EscapeQuoteInsideString,
        EscapeRawNewlineInString,
        NormalizeCurlyStringQuotes,
        RemoveStrayBackslashes,
        EscapeBackticksInsideTemplate,
        EscapeEmbeddedScriptEndTag,
        RestoreScriptEndTag,
        InsertMissingClosingDelimiter,
        RemoveExtraClosingDelimiter,
        ReplaceWrongClosingDelimiter,
        DecodeHtmlEntityOperator,
        NormalizeUnicodeLookalike,
        RemoveMarkdownFence,
        RestoreScriptType,
        EscapeQuotesInHandler,
        RemoveRepeatedDeclaration,
        InsertMissingKey,
        InsertMissingComma,
        QuoteCssValue,
        JoinSplitName,
        ReplaceWordOperator,
        /// Read in records of Open Design's gate; pagegate never applies it.
        CloseUnterminatedString,
        /// Read in records of Open Design's gate; pagegate never applies it.
        CloseUnterminatedTemplate,
        /// Read in records of Open Design's gate; pagegate never applies it.
        CloseUnterminatedBlockComment,
    }
}
